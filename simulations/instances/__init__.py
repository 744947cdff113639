"""The instances on which simulation meets theory, one module each."""
