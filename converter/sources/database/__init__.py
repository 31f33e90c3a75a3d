"""Tables in SQLite, MySQL, MariaDB and PostgreSQL."""
