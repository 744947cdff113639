"""From a user's files to numbers. Imported only once a file or an array turns up."""
