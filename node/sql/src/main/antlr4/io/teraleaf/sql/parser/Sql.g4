// MySQL's SQL, with SingleStore's table clauses.
//
// Tokens come from the hand-written Tokenizer, which the plan cache shares, so the two cannot
// disagree on where a literal begins. A quoted word here is a keyword, in any case, and is reserved
// unless `identifier` admits it. Names of types, units and options are plain identifiers.
//
// refuse() ends the parse with "not supported" as soon as a feature's first word is certain.
grammar Sql;

options { superClass = BoundedParser; }

import Accounts, Alterations, Constraints, Locks, Objects, Partitioning, Programs, Queries, Windows;

tokens { IDENTIFIER, QUOTED_IDENTIFIER, USER_VARIABLE, INTRODUCER, STRING, INTEGER, FRACTION, BITS, CONCATENATION }

singleStatement: statement ';'* EOF;

singleExpression: expression EOF;

statement
  : rowStatement                                                                      # plainRows
  | 'PROFILE' rowStatement                                                            # profile
  | describeWord extended='EXTENDED'? rowStatement                                    # explain
  | describeWord ('ANALYZE' {refuse("EXPLAIN ANALYZE");} | identifier '=' {refuse("EXPLAIN FORMAT");}) # explainOption
  | describeWord tableName column=nameOrString?                                       # describe
  | 'LOAD' 'DATA' ('LOW_PRIORITY' | 'CONCURRENT')? local='LOCAL'? 'INFILE' file=STRING
    (replace='REPLACE' | ignore='IGNORE')?
    'INTO' 'TABLE' tableName partitionSelection? loadOption*
    ('(' (loadTarget (',' loadTarget)*)? ')' loadOption*)? ('SET' assignments)?
    upsert?                                                                           # loadData
  | 'CREATE' databaseWord ifNotExists? identifier createOption*                       # createDatabase
  | 'CREATE' ('OR' anew='REPLACE')?
    (rowstore='ROWSTORE' | 'COLUMNSTORE')? reference='REFERENCE'? temporary='TEMPORARY'? 'TABLE'
    ifNotExists? tableName
    ('(' tableElement (',' tableElement)* ')')? (createOption (','? createOption)*)?
    partitioning? ((replace='REPLACE' | ignore='IGNORE')? 'AS'? queryExpression)?     # createTable
  | 'CREATE' 'FULLTEXT' 'INDEX' ifNotExists? identifier
    'ON' tableName fullText alterOption*                                              # createFullText
  | 'CREATE' store=('ROWSTORE' | 'COLUMNSTORE')? temporary='TEMPORARY'? 'TABLE' ifNotExists? name=tableName
    ('LIKE' model=tableName | '(' 'LIKE' model=tableName ')')                         # createTableLike
  | 'CREATE' unique='UNIQUE'? 'INDEX' ifNotExists? identifier indexType? 'ON' tableName indexType?
    keyParts indexOption* alterOption* indexCondition?                                # createIndex
  | 'ALTER' 'INDEX' identifier ('ON' tableName)? indexCondition deferred='DEFERRED'?  # alterIndex
  | ('BUILD' | anew='REBUILD') 'INDEX' identifier ('ON' tableName)?
    ('LEAF' leaf=STRING)?                                                             # buildIndex
  | 'DROP' 'INDEX' ifExists? identifier 'ON' tableName alterOption*                   # dropIndex
  | 'ALTER' 'TABLE' tableName (alteration (',' alteration)*)?                         # alterTable
  | 'RENAME' tableWord renaming (',' renaming)*                                       # renameTables
  | 'DROP' databaseWord ifExists? identifier                                          # dropDatabase
  | 'DROP' temporary='TEMPORARY'? tableWord ifExists? tableName (',' tableName)*
    ('RESTRICT' | 'CASCADE')?                                                         # dropTables
  | 'TRUNCATE' 'TABLE'? tableName                                                     # truncate
  | 'OPTIMIZE' ('LOCAL' | 'NO_WRITE_TO_BINLOG')? tableWord tableName (',' tableName)*
    how=('FLUSH' | 'FULL')? ('LEAF' leaf=STRING)?                                     # optimize
  | 'ANALYZE' ('LOCAL' | 'NO_WRITE_TO_BINLOG')? tableWord tableName (',' tableName)*
    (('UPDATE' | 'DROP') {refuse("histograms");})?                                    # analyze
  | 'USE' identifier                                                                  # use
  | 'SET' scope? 'TRANSACTION' characteristic (',' characteristic)*                   # setTransaction
  | 'SET' 'OPTION'? setItem (',' setItem)*                                            # setVariables
  | ('BEGIN' 'WORK'? | 'START' 'TRANSACTION' (startOption (',' startOption)*)?)       # begin
  | 'COMMIT' 'WORK'?                                                                  # commit
  | 'ROLLBACK' 'WORK'? ('TO' 'SAVEPOINT'? identifier)?                                # rollback
  | release='RELEASE'? 'SAVEPOINT' identifier                                         # savepoint
  | 'KILL' ('CONNECTION' | queryOnly='QUERY')? expression
    ('ON' 'AGGREGATOR' node=STRING)?                                                  # kill
  | 'SHOW' showSubject                                                                # show
  | accountStatement                                                                  # account
  | lockStatement                                                                     # lock
  | clusterStatement                                                                  # cluster
  | objectStatement                                                                   # storedObject
  | programStatement                                                                  # program
  ;

rowStatement: with? (queryBody into? | update | delete) | insert;

describeWord: 'EXPLAIN' | 'DESCRIBE' | 'DESC';
databaseWord: 'DATABASE' | 'SCHEMA';
tableWord: 'TABLE' | 'TABLES';
ifNotExists: 'IF' 'NOT' 'EXISTS';
ifExists: 'IF' 'EXISTS';
partitionSelection: 'PARTITION' {refuse("PARTITION selection");};

// Writes

insert
  : ( 'INSERT' ('LOW_PRIORITY' | 'HIGH_PRIORITY' | 'DELAYED')? ignore='IGNORE'?
    | replace='REPLACE' ('LOW_PRIORITY' | 'DELAYED')?
    )
    'INTO'? tableName partitionSelection?
    ( columnList? (('VALUES' | 'VALUE') row (',' row)* rowAlias? | queryExpression)
    | 'SET' assignments rowAlias?
    )
    upsert?
  ;

columnList: '(' (columnName (',' columnName)*)? ')';
rowAlias: 'AS' alias=identifier ('(' columns+=identifier (',' columns+=identifier)* ')')?;
upsert: 'ON' 'DUPLICATE' 'KEY' 'UPDATE' assignments;

update: 'UPDATE' 'LOW_PRIORITY'? ignore='IGNORE'? relations 'SET' assignments rowChoice;

delete
  : 'DELETE' 'LOW_PRIORITY'? 'QUICK'? ('IGNORE' {refuse("DELETE IGNORE");})?
    ( 'FROM' tableName ('AS'? alias=identifier)? partitionSelection? rowChoice
    | (deleteTargets 'FROM' | 'FROM' deleteTargets 'USING') relations ('WHERE' expression)?
    )
  ;

deleteTargets: tableName ('.' '*')? (',' tableName ('.' '*')?)*;
rowChoice: ('WHERE' expression)? orderBy? ('LIMIT' count=rowCount)?;
row: 'ROW'? '(' (expression (',' expression)*)? ')';
assignments: columnName assign expression (',' columnName assign expression)*;
assign: '=' | ':=';

loadOption
  : characterSet                                                          # loadCharacterSet
  | ('FIELDS' | 'COLUMNS') fieldOption+                                   # loadFields
  | 'LINES' lineOption+                                                   # loadLines
  | 'IGNORE' INTEGER ('LINES' | 'ROWS')                                   # loadIgnore
  | 'NULL' 'DEFINED' 'BY' text (enclosed='OPTIONALLY' 'ENCLOSED')?        # loadNullText
  | 'TRAILING' 'NULLCOLS'                                                 # loadTrailingNulls
  ;

fieldOption: (kind=('TERMINATED' | 'ESCAPED') | 'OPTIONALLY'? kind='ENCLOSED') 'BY' text;
lineOption: ('TERMINATED' | starting='STARTING') 'BY' text;
loadTarget: columnName | USER_VARIABLE;
text: STRING | BITS;

// Definitions

tableElement
  : 'SHARD' 'KEY'? identifier? keyParts                                   # shardKey
  | 'SORT' 'KEY' identifier? keyParts ('WITH' {refuse("options of SORT KEY");})? # sortKey
  | 'FULLTEXT' keyWord? ifNotExists? identifier? fullText                 # fullTextKey
  | key                                                                   # tableKey
  | constraintName? (checkClause | foreignKey)                                  # tableConstraint
  | identifier dataType columnAttribute*                                  # columnDefinition
  ;

key
  : ( ('CONSTRAINT' symbol=identifier?)? (primary='PRIMARY' 'KEY' | unique='UNIQUE' keyWord?)
    | keyWord
    ) ifNotExists? name=identifier? indexType? keyParts indexOption* indexCondition?
  | 'SPATIAL' {refuse("SPATIAL indexes");}
  ;

fullText: keyParts (indexOption | 'WITH' 'PARSER' identifier)*;
keyWord: 'KEY' | 'INDEX';
keyParts: '(' (keyPart (',' keyPart)*)? ')';

keyPart
  : identifier ('(' prefix=INTEGER ')')? ('ASC' | descending='DESC')?
  | '(' expression ')' ('ASC' | 'DESC')?
  ;

indexType: ('USING' | 'TYPE') (IDENTIFIER | clustered='CLUSTERED' 'COLUMNSTORE');
indexCondition: 'WHERE' expression;
indexOption
  : indexType | 'COMMENT' STRING | 'KEY_BLOCK_SIZE' '='? INTEGER | visibility
  ;

visibility: 'VISIBLE' | invisible='INVISIBLE' | 'NOT' 'IGNORED' | invisible='IGNORED';

columnAttribute
  : not='NOT'? 'NULL'                                                     # nullability
  | 'DEFAULT' defaultValue                                                # columnDefault
  | 'COMMENT' STRING                                                      # columnComment
  | collation                                                             # columnCollation
  | 'PRIMARY'? 'KEY'                                                      # columnPrimaryKey
  | 'UNIQUE' 'KEY'?                                                       # columnUniqueKey
  | 'AUTO_INCREMENT'                                                      # autoIncrement
  | 'SERIAL' 'DEFAULT' 'VALUE'                                            # serialDefault
  | 'SPARSE'                                                              # sparse
  | constraintName? (checkClause | references)                                  # columnConstraint
  | 'ON' 'UPDATE' call                                                    # columnOnUpdate
  | generation                                                            # columnGeneration
  | visibility                                                            # columnVisibility
  | ('STORAGE' | 'COLUMN_FORMAT') (IDENTIFIER | 'DEFAULT')                # columnStorage
  ;

defaultValue: sign=('-' | '+')? literal | call | '(' expression ')';

dataType
  : national='NATIONAL'? name=typeWord second=(IDENTIFIER | 'PRECISION' | 'VARYING')?
    ('(' (length=INTEGER (',' scale=INTEGER)? | members+=text (',' members+=text)*) ')')?
    typeOption*
  ;

// As in PostgreSQL. A word after the type's own is an alias, so it takes none of MySQL's attributes.
postfixType
  : typeWord 'PRECISION'? ('(' length=INTEGER (',' scale=INTEGER)? ')')? ('WITHOUT' 'TIME' 'ZONE')?
  ;

typeWord
  : IDENTIFIER | 'CHAR' | 'CHARACTER' | 'BINARY' | 'DATE' | 'TIME' | 'TIMESTAMP' | 'SET' | 'JSON'
  | 'SIGNED' | 'UNSIGNED' | 'SERIAL'
  ;

typeOption
  : 'SIGNED' | unsigned='UNSIGNED' | zeroFill='ZEROFILL'
  | binary='BINARY' | characterSet | shorthand=('ASCII' | 'UNICODE' | 'BYTE')
  ;

characterSet: characterSetWord '='? characterSetName;
characterSetWord: ('CHARACTER' | 'CHAR') 'SET' | 'CHARSET';
collation: 'COLLATE' '='? characterSetName;
characterSetName: nameOrString | 'BINARY';

createOption
  : 'DEFAULT'? (characterSet | collation)
  | ('DEFAULT' | 'DATA' | 'INDEX')? name=identifier '='? (value=nameOrString | number=INTEGER | 'DEFAULT')
  | union='UNION' '='? '(' (tableName (',' tableName)*)? ')'
  ;

// The cluster

clusterStatement
  : 'ALTER' databaseWord identifier?
    (createOption | 'READ' {refuse("ALTER DATABASE ... READ ONLY");})+
    noWait='NOWAIT'?                                                                  # alterDatabase
  | 'REBALANCE' 'PARTITIONS' ('ON' identifier)? noWait='NOWAIT'?                      # rebalance
  | ( (action='HAND' 'OVER' | action='REMOVE') kind=('LEAF' | 'AGGREGATOR')
    | action='DRAIN' kind='LEAF'
    ) node=STRING noWait='NOWAIT'?                                                    # retireNode
  | 'RESUME' kind=('LEAF' | 'AGGREGATOR') node=STRING                                 # resumeNode
  | 'BACKUP' databaseWord identifier 'TO' location=STRING ('COMMENT' comment=STRING)? # backup
  | 'RESTORE' databaseWord name=identifier ('AS' target=identifier)?
    'FROM' location=STRING ('BACKUP' id=STRING)? createOption*                        # restore
  | 'SHOW' 'BACKUPS' fromWord location=STRING                                         # showBackups
  | 'DROP' 'BACKUP' ifExists? id=STRING 'FROM' location=STRING                        # dropBackup
  ;

// The connection

setItem
  : 'NAMES' (characterSetName collation? | 'DEFAULT')                     # setNames
  | characterSetWord (characterSetName | 'DEFAULT')                       # setCharacterSet
  | (scope? identifier | variable) assign (word=('ON' | 'ALL' | 'BINARY') | expression) # setVariable
  ;

scope: global='GLOBAL' | 'SESSION' | 'LOCAL';
variable: USER_VARIABLE | '@@' (qualifier=identifier '.')? name=identifier;
characteristic: 'ISOLATION' 'LEVEL' isolationLevel | accessMode;
isolationLevel: 'READ' ('COMMITTED' | 'UNCOMMITTED') | 'REPEATABLE' 'READ' | 'SERIALIZABLE';
accessMode: 'READ' (only='ONLY' | 'WRITE');
startOption: accessMode | 'WITH' 'CONSISTENT' 'SNAPSHOT';

showSubject
  : ('DATABASES' | 'SCHEMAS') showFilter?                                 # showDatabases
  | full='FULL'? 'TABLES' (fromWord identifier)? showFilter?              # showTables
  | full='FULL'? ('COLUMNS' | 'FIELDS') fromWord tableName (fromWord identifier)? showFilter? # showColumns
  | ('INDEX' | 'INDEXES' | 'KEYS') fromWord tableName (fromWord identifier)?
    ('WHERE' expression)?                                                 # showIndexes
  | full='FULL'? 'PROCESSLIST'                                            # showProcessList
  | 'CREATE' 'TABLE' tableName                                            # showCreateTable
  | 'CREATE' 'VIEW' tableName                                             # showCreateView
  | 'CREATE' routineWord tableName                                        # showCreateProcedure
  | ('PROCEDURE' | functions='FUNCTION') 'STATUS' showFilter?             # showRoutines
  | 'CREATE' databaseWord ifNotExists? identifier                         # showCreateDatabase
  | scope? ('VARIABLES' | status='STATUS') showFilter?                    # showVariables
  | ('WARNINGS' | errors='ERRORS') limit?                                 # showWarnings
  | ('TABLE' 'STATUS' | 'FULL'? kind='TRIGGERS' | kind='EVENTS')
    (fromWord identifier)? showFilter?                                    # showOfDatabase
  | (characterSetWord | 'COLLATION') showFilter?                          # showCharacterSets
  | ('STORAGE'? kind='ENGINES' | kind='PLUGINS')                          # showOfServer
  | 'PROFILE' json='JSON'?                                                # showProfile
  | nodes=('LEAVES' | 'AGGREGATORS') showFilter?                          # showNodes
  | 'PARTITIONS' ('ON' identifier)? showFilter?                           # showPartitions
  ;

fromWord: 'FROM' | 'IN';
showFilter: 'LIKE' STRING | 'WHERE' expression;

// Expressions, tightest first within each rule

expression
  : operand test?                                                         # predicate
  | expression 'IS' not='NOT'? value=('NULL' | 'TRUE' | 'FALSE' | 'UNKNOWN') # is
  | expression comparisonOperator quantifier=('ANY' | 'SOME' | 'ALL') '(' queryExpression ')' # quantified
  | expression comparisonOperator operand test?                           # comparison
  | 'NOT' expression                                                      # not
  | left=expression ('AND' | '&&') right=expression                       # and
  | left=expression 'XOR' right=expression                                # xor
  | left=expression ('OR' | '||') right=expression                        # or
  ;

comparisonOperator: '=' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | '<=>';

test
  : not='NOT'?
    ( 'IN' '(' (openQuery | expression ((',' expression)+ | queryTail)?) ')'
    | kind='BETWEEN' operand 'AND' operand
    | kind='LIKE' operand ('ESCAPE' operand)?
    | kind=('REGEXP' | 'RLIKE') operand
    | kind='SOUNDS' 'LIKE' operand
    | kind='MEMBER' 'OF' '(' expression ')'
    )
  ;

operand
  : literal                                                               # constant
  | '?'                                                                   # placeholder
  | call                                                                  # function
  | columnName (arrow=('->' | '->>') path=STRING)?                        # column
  | USER_VARIABLE ':=' expression                                         # variableAssignment
  | variable                                                              # variableValue
  | '(' openQuery ')'                                                     # subquery
  | '(' expression (rowTail | queryTail)? ')'                             # parenthesized
  | 'ROW' '(' expression rowTail ')'                                      # rowValue
  | '{' kind=identifier expression '}'                                    # escape
  | 'VALUES' '(' columnName ')'                                           # insertedValue
  | 'EXISTS' '(' queryExpression ')'                                      # exists
  | 'CASE' subject=expression? ('WHEN' conditions+=expression 'THEN' results+=expression)+
    ('ELSE' otherwise=expression)? 'END'                                  # choice
  | ( 'CAST' '(' expression 'AS' dataType array='ARRAY'? ')'
    | 'CONVERT' '(' expression (',' dataType | 'USING' characterSetName) ')'
    )                                                                     # cast
  | 'INTERVAL' expression unit=identifier                                 # interval
  | 'DEFAULT' ('(' columnName ')')?                                       # defaultWord
  | 'MATCH' {refuse("full-text search");}                                 # unsupportedOperand
  | operand '::' postfixType                                              # postfixCast
  | operand 'COLLATE' characterSetName                                    # collate
  | operator=('-' | '+' | '~' | '!' | 'BINARY') operand                   # unary
  | left=operand operator=CONCATENATION right=operand                     # binary
  | left=operand operator='^' right=operand                               # binary
  | left=operand operator=('*' | '/' | '%' | 'DIV' | 'MOD') right=operand # binary
  | left=operand operator=('+' | '-') right=operand                       # binary
  | left=operand operator=('<<' | '>>') right=operand                     # binary
  | left=operand operator='&' right=operand                               # binary
  | left=operand operator='|' right=operand                               # binary
  ;

rowTail: (',' expression)+;

call
  : 'TRIM' '('
    ( side=('BOTH' | 'LEADING' | 'TRAILING') expression? 'FROM' expression
    | expression ('FROM' expression)?
    ) ')'                                                                 # trim
  | 'JSON_VALUE' '(' expression ',' expression ('RETURNING' dataType)?
    (('NULL' | 'DEFAULT' | IDENTIFIER) {refuse("ON EMPTY and ON ERROR");})? ')'  # jsonValue
  | 'INTERVAL' '(' expression (',' expression)+ ')'                       # intervalOf
  | 'POSITION' '(' operand 'IN' expression ')'                            # position
  | ( 'CURRENT_DATE' | 'CURRENT_TIME' | 'CURRENT_TIMESTAMP' | 'LOCALTIME' | 'LOCALTIMESTAMP'
    | 'UTC_DATE' | 'UTC_TIME' | 'UTC_TIMESTAMP' | 'CURRENT_USER'
    ) ('(' expression? ')')?                                              # bareCall
  | database=identifier '.' name=identifier
    '(' (expression (',' expression)*)? ')'                               # qualifiedCall
  | functionName '(' (distinct='DISTINCT' | 'ALL')?
    ( star='*'
    | expression ((',' expression)+ | from='FROM' expression ('FOR' expression)?)?
      ('USING' characterSetName | orderBy? ('SEPARATOR' separator=literal)?)
    )? ')' withinGroup? over?                                             # namedCall
  ;

functionName
  : IDENTIFIER | QUOTED_IDENTIFIER | nonReserved
  | 'IF' | 'LEFT' | 'RIGHT' | 'MOD' | 'REPEAT' | 'REPLACE' | 'INSERT' | 'DATABASE' | 'SCHEMA' | 'CHAR'
  ;

literal
  : (INTEGER | FRACTION)                                                  # numberLiteral
  | INTRODUCER? (STRING+ | BITS)                                          # stringLiteral
  | ('DATE' | 'TIME' | 'TIMESTAMP') STRING                                # temporalLiteral
  | ('NULL' | 'TRUE' | 'FALSE')                                           # wordLiteral
  ;

// Names

tableName: identifier ('.' identifier)?;
columnName: identifier ('.' identifier ('.' identifier)?)?;
nameOrString: identifier | STRING;

// The words listed here have their own syntax when a parenthesis follows.
identifier: IDENTIFIER | QUOTED_IDENTIFIER | nonReserved | 'CAST' | 'JSON_VALUE' | 'POSITION' | 'TRIM' | 'ANY' | 'SOME';

nonReserved
  : 'ALGORITHM' | 'AUTO_INCREMENT' | 'BEGIN' | 'CHARSET' | 'CLUSTERED' | 'COLUMNS' | 'COLUMNSTORE'
  | 'COMMENT' | 'COMMIT' | 'COMMITTED' | 'CONCURRENT' | 'CONNECTION' | 'CONSISTENT' | 'DATA'
  | 'DATE' | 'DEFINED' | 'DISABLE' | 'DUPLICATE' | 'ENABLE' | 'END' | 'ERRORS' | 'ESCAPE' | 'FIELDS'
  | 'FLUSH' | 'FULL' | 'GLOBAL' | 'INDEXES' | 'INVISIBLE' | 'ISOLATION' | 'JSON' | 'LEAVES'
  | 'LEVEL' | 'LOCAL' | 'NAMES' | 'NATIONAL' | 'NULLCOLS' | 'OFFSET' | 'ONLY' | 'PROCESSLIST'
  | 'PROFILE' | 'QUERY' | 'QUICK' | 'REFERENCE' | 'REPEATABLE' | 'ROLLBACK' | 'ROWSTORE'
  | 'SAVEPOINT' | 'SERIALIZABLE' | 'SESSION' | 'SHARD' | 'SIGNED' | 'SNAPSHOT' | 'SORT' | 'SPARSE'
  | 'START' | 'STATUS' | 'TABLES' | 'TEMPORARY' | 'TIME' | 'TIMESTAMP' | 'TRANSACTION' | 'TRUNCATE'
  | 'UNCOMMITTED' | 'UNKNOWN' | 'VALUE' | 'VARIABLES' | 'VISIBLE' | 'WARNINGS' | 'WORK'
  | 'BUILD' | 'DEFERRED' | 'EXTENDED' | 'LEAF' | 'REBUILD' | 'WITHOUT' | 'ZONE'
  | 'COLUMN_FORMAT' | 'KEY_BLOCK_SIZE' | 'MEMBER' | 'RETURNING' | 'SOUNDS'
  | 'COLLATION' | 'ENGINES' | 'EVENTS' | 'PLUGINS' | 'STORAGE' | 'TRIGGERS'
  | 'AGGREGATOR' | 'AGGREGATORS' | 'BACKUP' | 'BACKUPS' | 'DRAIN' | 'HAND' | 'PARTITIONS'
  | 'REBALANCE' | 'REMOVE' | 'RESTORE' | 'RESUME' | 'ARRAY' | 'IGNORED'
  | 'ASCII' | 'BYTE' | 'SERIAL' | 'TYPE' | 'UNICODE'
  | objectWord | programWord
  | alterationWord
  | accountWord
  | constraintWord
  | lockWord
  | partitioningWord
  | windowWord
  | queryWord
  ;
