# MPI programs like those of tests/mpi, whose rounds property.c runs.
property_tests = \
	tests/property/collectives.mpi \
	tests/property/datatypes.mpi \
	tests/property/schedules.mpi
property_sources = tests/property/property.c tests/property/property.h
tests_property_collectives_mpi_SOURCES = tests/property/collectives.c $(property_sources)
tests_property_datatypes_mpi_SOURCES = tests/property/datatypes.c $(property_sources)
tests_property_schedules_mpi_SOURCES = tests/property/schedules.c $(property_sources)

check_PROGRAMS += $(property_tests)
program_tests += $(property_tests)
EXTRA_DIST += tests/property/soak.sh
