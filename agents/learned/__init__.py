"""Trained policies: their files, and how they play without torch."""
