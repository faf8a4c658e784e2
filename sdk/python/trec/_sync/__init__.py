# Written by scripts/build/20-sdk-blocking.ts from _async/__init__.py. Do not edit.
