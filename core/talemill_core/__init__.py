"""The rules, the grammar and the replies. Nothing here touches a file, a clock or a socket."""
