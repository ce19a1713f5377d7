/** Certificates for the tests of modules that only read them. Depends on no other module. */
@NullMarked
package io.evenkeel.testcertificates;

import org.jspecify.annotations.NullMarked;
