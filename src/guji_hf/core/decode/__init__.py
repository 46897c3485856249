"""The network as a stage: the engine's protocol, checks and retries."""
