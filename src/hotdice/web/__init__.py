"""What the advisor and the practice game need: each game's tables, a list of games, and tags.

The scripts that read these tables are in `reports/assets/play/`.
"""

from hotdice.web.pages import PlayableGame, manifest_script, page_tags

__all__ = ["PlayableGame", "manifest_script", "page_tags"]
