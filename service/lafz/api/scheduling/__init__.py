"""From a route to the engine: queues, batches and each caller's turn."""
