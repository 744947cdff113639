"""Reading normal forms: their shapes, sizes, derivatives and values at sample points."""
