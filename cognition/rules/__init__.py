"""What a reply or a tool call may do: rules, promise checks, the tool policy and untrusted text."""
