-- The time on the node that holds KEYS[1].
return now_ms()
