"""Crowds of VRM avatars."""
