"""An endoscopy unit's diary: its sessions, and booking patients into their places."""
