# The password is no longer here.
