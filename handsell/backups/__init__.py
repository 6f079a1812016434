"""The database and the files as one archive, which either kind of database can restore."""
