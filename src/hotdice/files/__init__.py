"""Files: reading them as people save them, naming them, and writing them whole."""
