/** Packets and their fields, over a socket that a thread can block on. */
@NullMarked
package io.teraleaf.mysql.packet;

import org.jspecify.annotations.NullMarked;
