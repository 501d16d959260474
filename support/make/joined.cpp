// Empty: for `joined`, in compile.mk, several sources are included before it.
