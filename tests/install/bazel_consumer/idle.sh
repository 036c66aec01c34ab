#!/bin/sh
echo '<testsuites name="own"/>' >"$XML_OUTPUT_FILE"
test "$1" = "two words"
