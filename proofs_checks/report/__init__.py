"""Results for people: terminal and HTML. Nothing here knows a particular paper."""
