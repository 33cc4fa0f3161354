"""From paths to lines of text: folders, archives and encodings."""
