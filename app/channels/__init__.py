"""Chat channels, which carry a paired person's messages in, and replies, notices and approvals out.

`base.py` says what a channel does, and `telegram.py` is one. The rest serves every channel.
"""
