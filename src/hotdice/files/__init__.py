"""Reading files as people save them, and writing files safely. Nothing here knows about dice.

| modules | job |
|---|---|
| `documents.py` (read it first), `parser.py`, `fields.py`, `messages.py` | YAML, checked |
| `decoding.py` | from bytes to text |
| `scripts.py`, `imports.py` | running a user's Python |
| `watching.py`, `reads.py`, `callers.py` | recording what that Python reads |
| `writing.py`, `publishing.py`, `browser_data.py` | writing files and sites whole |
| `folders.py`, `names.py`, `hashing.py` | finding, naming and hashing files |

It imports no other package of hotdice.
"""
