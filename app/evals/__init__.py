"""`wakeful eval`: what each mechanism buys, on a battery of tasks and a ladder of agents."""
