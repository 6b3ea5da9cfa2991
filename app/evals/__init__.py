"""`wakeful eval`: runs scripted tasks on agents with more and more mechanisms, to measure what each one adds."""
