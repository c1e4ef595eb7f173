"""The model that needs no key: llama.cpp's server in a child process, on loopback."""
