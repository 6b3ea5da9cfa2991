"""The frozen types that every floor passes around: records, facts, timers, replies, traces and errors."""
