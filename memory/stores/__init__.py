"""One store for each kind of row: records, facts, rules, timers, goals, the journal and so on."""
