"""The trusted core: it makes facts and confirms witnesses."""
