package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.Complete;
import io.teraleaf.sql.statement.DatabaseLayout;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.SqlText;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/** Builds the statements that administer the cluster and its backups. */
final class ClusterBuilder {
  private final OptionBuilder options;

  ClusterBuilder(Source source) {
    options = new OptionBuilder(source);
  }

  StatementNode statement(SqlParser.ClusterStatementContext context) {
    return switch (context) {
      case SqlParser.AlterDatabaseContext alter -> alterDatabase(alter);
      case SqlParser.RebalanceContext rebalance ->
          new Complete(
              new Statement.Rebalance(
                  Source.optionalName(rebalance.identifier()), rebalance.noWait != null));
      case SqlParser.RetireNodeContext retire ->
          changeDuty(action(retire.action), retire.kind, retire.node, retire.noWait != null);
      case SqlParser.ResumeNodeContext resume ->
          changeDuty(Statement.NodeAction.RESUME, resume.kind, resume.node, false);
      case SqlParser.BackupContext backup ->
          new Complete(
              new Statement.Backup(
                  Source.name(backup.identifier()),
                  text(backup.location),
                  backup.comment == null ? "" : text(backup.comment)));
      case SqlParser.RestoreContext restore -> restore(restore);
      case SqlParser.ShowBackupsContext show ->
          new Complete(new Statement.ShowBackups(text(show.location)));
      case SqlParser.DropBackupContext drop ->
          new Complete(
              new Statement.DropBackup(
                  text(drop.id), text(drop.location), drop.ifExists() != null));
      default -> throw new AssertionError(context.getClass());
    };
  }

  private StatementNode alterDatabase(SqlParser.AlterDatabaseContext alter) {
    DatabaseLayout layout = options.layout(alter.createOption());
    Collation collation = options.namedCollation();
    if (collation != null && (layout.replicas().isPresent() || layout.minInSync().isPresent())) {
      throw SqlException.notSupported("changing the copies and the CHARACTER SET at once");
    }
    if (layout.partitions().isPresent()) {
      throw SqlException.notSupported("ALTER DATABASE ... PARTITIONS");
    }
    return new StatementNode.AlterDatabaseNode(
        Source.optionalName(alter.identifier()), layout, collation, alter.noWait != null);
  }

  private StatementNode restore(SqlParser.RestoreContext restore) {
    DatabaseLayout layout = options.layoutAlone(restore.createOption(), "RESTORE DATABASE");
    return new StatementNode.RestoreNode(
        new Statement.Restore(
            Source.name(restore.name),
            Source.name(restore.target == null ? restore.name : restore.target),
            text(restore.location),
            Optional.ofNullable(restore.id).map(ClusterBuilder::text),
            layout.partitions(),
            layout.replicas(),
            layout.minInSync()));
  }

  private static Statement.NodeAction action(Token word) {
    String action = Source.upperCase(word);
    return action.equals("HAND")
        ? Statement.NodeAction.HAND_OVER
        : Statement.NodeAction.valueOf(action);
  }

  private static StatementNode changeDuty(
      Statement.NodeAction action, Token kind, Token node, boolean noWait) {
    return new Complete(
        new Statement.ChangeDuty(
            action, Source.upperCase(kind).equals("LEAF"), text(node), noWait));
  }

  private static String text(Token string) {
    return SqlText.unquote(string.getText());
  }
}
