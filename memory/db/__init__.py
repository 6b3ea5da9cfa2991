"""The database: engine, schema, migrations, checkpointers, and the SQL that only SQLite or Postgres knows."""
