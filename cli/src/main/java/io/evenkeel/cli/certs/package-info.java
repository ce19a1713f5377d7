/** The command that makes and renews certificates. Depends on the client's TLS files, the member list and Bouncy Castle. */
@NullMarked
package io.evenkeel.cli.certs;

import org.jspecify.annotations.NullMarked;
