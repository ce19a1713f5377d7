/** The command that makes and renews certificates. Depends on the client's TLS files and the member list. */
@NullMarked
package io.evenkeel.cli.certs;

import org.jspecify.annotations.NullMarked;
