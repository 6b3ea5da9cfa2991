"""Life between messages: the heartbeat, what it may do, and when it should do nothing."""
