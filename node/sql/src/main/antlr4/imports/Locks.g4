// LOCK TABLES and FLUSH. Sql.g4 imports them, and explains the notation.
parser grammar Locks;

lockStatement
  : 'LOCK' tableWord lockedTable (',' lockedTable)*                       # lockTables
  | 'UNLOCK' tableWord                                                    # unlockTables
  | 'FLUSH' ('LOCAL' | 'NO_WRITE_TO_BINLOG')?
    ( tableWord (tableName (',' tableName)*)? (locks='WITH' 'READ' 'LOCK' | locks='FOR' 'EXPORT')?
    | 'BINARY'? 'LOGS'
    )                                                                     # flush
  | 'FLUSH' 'WORKLOAD'                                                    # flushWorkload
  ;

lockedTable: tableName ('AS'? identifier)? ('READ' 'LOCAL'? | 'LOW_PRIORITY'? write='WRITE');

lockWord: 'EXPORT' | 'LOGS' | 'UNLOCK' | 'WORKLOAD';
