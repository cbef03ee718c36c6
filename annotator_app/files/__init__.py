"""Bytes on disk: decoding, unpacking, folders, digests, and writing whole or not at all."""
