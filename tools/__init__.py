"""The tools that a model can call, the executor that runs them, the sensors, and the delivery of notices."""
