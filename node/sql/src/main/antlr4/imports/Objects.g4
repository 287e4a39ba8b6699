// The rules of views and stored procedures. Sql.g4 imports them, and explains the notation.
grammar Objects;

objectStatement
  : viewDefinition                                                                    # defineView
  | 'DROP' 'VIEW' ifExists? tableName (',' tableName)* ('RESTRICT' | 'CASCADE')?      # dropViews
  | 'CREATE' definer? routineWord ifNotExists? tableName '(' parameters? ')'
    ('RETURNS' dataType collation?)? trait* step                                      # createProcedure
  | 'ALTER' routineWord tableName trait*                                              # alterProcedure
  | 'DROP' routineWord ifExists? tableName                                            # dropProcedure
  | 'CREATE' definer ('TRIGGER' | 'EVENT') {refuse("triggers and events");}           # createOtherProgram
  ;

viewDefinition
  : ('CREATE' ('OR' replace='REPLACE')? | alter='ALTER')
    ('ALGORITHM' '=' algorithm=('UNDEFINED' | 'MERGE' | 'TEMPTABLE'))? definer? security?
    'VIEW' tableName ('(' columns+=identifier (',' columns+=identifier)* ')')?
    'AS' queryExpression ('WITH' ('CASCADED' | local='LOCAL')? check='CHECK' 'OPTION')?
  ;

routineWord: 'PROCEDURE' | function='FUNCTION';
definer: 'DEFINER' '=' ('CURRENT_USER' ('(' ')')? | user=nameOrString host=USER_VARIABLE?);
security: 'SQL' 'SECURITY' ('DEFINER' | 'INVOKER');

parameters: parameter (',' parameter)*;
parameter: direction=('IN' | 'OUT' | 'INOUT')? identifier dataType collation?;

trait
  : 'COMMENT' STRING
  | 'LANGUAGE' 'SQL'
  | not='NOT'? deterministic='DETERMINISTIC'
  | access=('CONTAINS' | 'NO') 'SQL' | access=('READS' | 'MODIFIES') 'SQL' 'DATA'
  | security
  ;

// Keywords of these rules that are not reserved.
objectWord
  : 'CASCADED' | 'DEFINER' | 'INVOKER' | 'MERGE' | 'OPTION' | 'SECURITY' | 'TEMPTABLE' | 'UNDEFINED'
  | 'VIEW' | 'CONTAINS' | 'EVENT' | 'FUNCTION' | 'LANGUAGE' | 'NO' | 'RETURNS' | 'TRIGGER'
  ;
