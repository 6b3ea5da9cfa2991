"""The tools that come with Wakeful."""
