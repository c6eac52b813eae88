"""The rules of inference behind `verify prove`. They verify what they are told, for prover and checker alike."""
