"""The methods. Arrays in, arrays out: no Django and no I/O."""
