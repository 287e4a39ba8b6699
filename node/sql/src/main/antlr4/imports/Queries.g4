// The rules of SELECT. Sql.g4 imports them, and explains the notation.
grammar Queries;

queryExpression
  : query
  | '(' queryExpression ')' orderBy? limit? locking* queryEnding?
  ;

query
  : 'SELECT' selectOption* selectItem (',' selectItem)*
    ('INTO' {refuse("SELECT ... INTO");})?
    ('FROM' ('DUAL' | relations))?
    ('WHERE' where=expression)?
    ('GROUP' 'BY' groupKeys+=expression (',' groupKeys+=expression)* ('WITH' 'ROLLUP' {refuse("ROLLUP");})?)?
    ('HAVING' having=expression)?
    ('WINDOW' {refuse("window functions");})?
    orderBy? limit? locking* queryEnding?
  | 'WITH' {refuse("common table expressions");}
  ;

queryEnding
  : ('UNION' | 'INTERSECT' | 'EXCEPT') {refuse("UNION, INTERSECT and EXCEPT");}
  | 'INTO' {refuse("SELECT ... INTO");}
  ;

selectOption
  : distinct=('DISTINCT' | 'DISTINCTROW')
  | 'ALL' | 'HIGH_PRIORITY' | 'STRAIGHT_JOIN' | 'SQL_SMALL_RESULT' | 'SQL_BIG_RESULT'
  | 'SQL_BUFFER_RESULT' | 'SQL_NO_CACHE'
  | 'SQL_CALC_FOUND_ROWS' {refuse("SQL_CALC_FOUND_ROWS");}
  ;

selectItem
  : (identifier '.' (identifier '.')?)? '*'
  | expression ('AS'? alias=nameOrString)?
  ;

relations: relation (',' relation)*;

// A flat list, in which each condition belongs to the nearest join before it that has none yet.
relation: tableFactor joinStep*;

joinStep
  : (natural='NATURAL' 'INNER'? 'JOIN'
    | natural='NATURAL'? side=('LEFT' | 'RIGHT') 'OUTER'? 'JOIN'
    | ('INNER' | 'CROSS')? 'JOIN'
    | 'STRAIGHT_JOIN'
    ) tableFactor
  | 'ON' expression
  | 'USING' '(' identifier (',' identifier)* ')'
  ;

tableFactor
  : tableName partitionSelection? ('AS'? alias=identifier)? indexHint*
  | '(' queryExpression ')' ('AS'? alias=identifier ('(' columns+=identifier (',' columns+=identifier)* ')')?)?
  | '(' relations ')'
  | 'LATERAL' {refuse("LATERAL");}
  ;

indexHint
  : kind=('USE' | 'FORCE' | 'IGNORE') ('INDEX' | 'KEY') ('FOR' ('JOIN' | ('ORDER' | 'GROUP') 'BY'))?
    '(' (hintedIndex (',' hintedIndex)*)? ')'
  ;

hintedIndex: identifier | 'PRIMARY';

locking
  : 'FOR' ('UPDATE' | 'SHARE') ('OF' tableName (',' tableName)*)? (noWait='NOWAIT' | skip='SKIP' 'LOCKED')?
  | 'LOCK' 'IN' 'SHARE' 'MODE'
  ;

orderBy: 'ORDER' 'BY' orderItem (',' orderItem)*;
orderItem: expression ('ASC' | descending='DESC')?;
limit
  : 'LIMIT'
    ( offset=(INTEGER | '?') ',' count=(INTEGER | '?')
    | count=(INTEGER | '?') ('OFFSET' offset=(INTEGER | '?'))?
    )
  ;

// Keywords of queries that are not reserved.
queryWord: 'LOCKED' | 'MODE' | 'NOWAIT' | 'SHARE' | 'SKIP';
