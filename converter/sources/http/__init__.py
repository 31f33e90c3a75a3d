"""Pages from web servers: a polite client, and the folder in which they are staged."""
