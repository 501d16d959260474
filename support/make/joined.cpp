// Empty: joined_object, in compile.mk, compiles this with several sources included before it.
