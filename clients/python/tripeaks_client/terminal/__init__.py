"""The terminal client, `tripeaks play`. Only `app` imports Textual."""
