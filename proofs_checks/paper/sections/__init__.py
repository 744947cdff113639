"""The paper's claims, section by section. Each module lists its `ENTRIES`."""
