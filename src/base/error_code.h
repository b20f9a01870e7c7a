/* What error codes mean: the standard's classes, and those that a program adds. */
#pragma once

/* The value of the MPI_LASTUSEDCODE attribute. */
extern int error_code_last_used;

bool error_code_exists(int code);
bool error_code_is_users(int code);
int error_code_class(int code);

/* "MPI_ERR_RANK", or NULL for a code of the user's. */
const char *error_code_name(int code);

/* Fills `text`, of MPI_MAX_ERROR_STRING bytes. */
void error_code_text(int code, char *text);

/*
 * The library's codes are the classes themselves, so that `code == MPI_ERR_RANK` holds. The text of
 * a class therefore ends with the details of its latest error, which this records.
 */
void error_code_remember(int code, const char *details);

/* Adds a code of `class`; or a new class, if that is MPI_UNDEFINED. */
int error_code_add(int class);
int error_code_remove(int code);

/* `text` may be NULL. */
void error_code_set_text(int code, const char *text);
