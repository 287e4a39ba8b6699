/** Packets and their fields, over a socket that virtual threads can block on. */
@NullMarked
package io.teraleaf.mysql.packet;

import org.jspecify.annotations.NullMarked;
