package io.teraleaf.mysql.protocol;

import io.teraleaf.mysql.handler.SessionHandler;
import io.teraleaf.mysql.packet.PacketInput;
import io.teraleaf.mysql.packet.PacketOutput;

/** A client that has logged in: the way to it, what it understands, and its session. */
record Conversation(
    PacketInput input, PacketOutput output, Capabilities capabilities, SessionHandler session) {}
