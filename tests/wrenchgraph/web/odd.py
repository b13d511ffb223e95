SCRIPT = "<script>alert(1)</script>"
MACHINE = "Öl/Presse ../7 #2?&50%"
FAILURE = "fuite d'huile / vérin"
PART = "10/20 Dichtung Ø4+"
